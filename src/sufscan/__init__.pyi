from . import plot as plot
from .core.accuracy import evaluate as evaluate
from .core.genome import Genome as Genome
from .core.track import Track as Track
from .entropic.discovery import motifs as motifs
from .entropic.profile import entropic_profile as entropic_profile
from .entropic.scales import BestScale as BestScale
from .entropic.scales import best_scale as best_scale
from .entropic.scales import scale_surface as scale_surface
from .index.index import Index as Index
from .index.kmers import Kmers as Kmers
from .io.features import read_features as read_features
from .io.reading import read as read
from .io.reading import read_records as read_records
from .io.writing import write as write
from .peculiar.compositions import peculiar_compositions as peculiar_compositions
from .peculiar.compositions import peculiar_sweep as peculiar_sweep
from .peculiar.regions import peculiar_regions as peculiar_regions
from .pipeline.scanning import scan as scan
from .runtime.errors import SufscanError as SufscanError
from .runtime.threads import set_threads as set_threads
from .words.statistics import word_stats as word_stats

__version__: str
