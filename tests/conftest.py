import os

from bayesgap.study.stages.isolation import ONE_THREAD

os.environ.update(ONE_THREAD)
