"""Draw the entropic profile around a Chi site of E. coli, and that site's scales."""

import matplotlib.pyplot as plt

import sufscan as ss

genome = ss.read("example:ecoli").leading_strands(ori=3_923_499, ter=1_588_800)
index = ss.Index(genome)
print(ss.motifs(index, top=5))

ss.plot.profile(ss.entropic_profile(index, view="NC_000913.2:35,700-36,000"))
plt.savefig("profile.png")
ss.plot.surface(ss.scale_surface(index, 35_839))
plt.savefig("scales.png")
