# yaml-language-server: $schema=config.schema.json
#
# Every stage in under a minute. It shows that the workflow runs; its errors are wide.
name: quick
seed: 1

experiments:
  - name: worst-case
    distribution: {kind: worst-case}
    classifiers:
      - {family: linear, loss: {sweep: [exponential, logistic]}, radius: 2, fit_intercept: false}
    sample_sizes: [64, 256, 1024, 4096]
    replicates: 150

  - name: gaussians
    distribution: {kind: gaussian, dimension: 2, distance: 2}
    classifiers:
      - {family: halfspace}
      - {family: linear, loss: hinge, radius: 3}
      - {family: stumps, loss: exponential, radius: 2}
    sample_sizes: [32, 128]
    replicates: 20
