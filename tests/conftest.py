import os

from bayesgap.study.process import ONE_THREAD

os.environ.update(ONE_THREAD)
