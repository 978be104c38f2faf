"""The analysis of Ikeda, Maruyama and Kuhara (2013), then the same question with no parameters.

    python examples/peculiar.py [TARGET BACKGROUND FEATURES]

By default the target is Helicobacter pylori, the background E. coli and the features RNA genes.
"""

import sys

import matplotlib.pyplot as plt

import sufscan as ss

paths = sys.argv[1:] or ["example:hpylori", "example:ecoli", "example:hpylori-rna"]
target, background, features = ss.read(paths[0]), ss.read(paths[1]), ss.read_features(paths[2])

as_published = {"strands": "complement", "power": 2}
trained = ss.peculiar_sweep(target, background, features=features, **as_published)
print("The best settings. For another H. pylori strain the paper has 1.8, 2 and an F of 0.4563.")
print(trained.head())

best = trained.select("theta_b", "eta").row(0, named=True)
hits = ss.peculiar_compositions(target, background, **best, **as_published)
ss.plot.genome_map(hits, target, features=features, circular=True)
plt.savefig("hits.png")

regions = ss.peculiar_regions(target, background)
print("With no parameters:")
print(ss.evaluate(regions.filter(kind="conserved"), features, target))
ss.plot.genome_map(regions, target, features=features)
plt.savefig("regions.png")
