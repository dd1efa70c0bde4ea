"""Model calls about a finished debate: is a revision good enough, and did the debate improve the proposal?"""

from ._gain import score_gain
from ._result import verification_markdown
from ._standalone import StandaloneModel, one_seat
from ._verify import Verifier, verify
