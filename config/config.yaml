# yaml-language-server: $schema=config.schema.json
#
# The default study: every claim, at a size that takes a few minutes. docs/config.md has the keys.
name: default
seed: 1
delta: 0.05

experiments:
  # Theorem 9's rate is attained by distributions that get harder with n.
  - name: worst-case
    distribution: {kind: worst-case}
    classifiers:
      - {family: linear, loss: {sweep: [exponential, logistic]}, radius: 2, fit_intercept: false}
    sample_sizes: [64, 256, 1024, 4096, 16384, 65536]
    replicates: [600, 400, 300, 200, 100, 100]

  - name: worst-case-hinge
    distribution: {kind: worst-case, atoms: 4}
    classifiers:
      - {family: linear, loss: hinge, radius: 2, fit_intercept: false}
      - {family: halfspace, fit_intercept: false}
    sample_sizes: [64, 256, 1024, 4096, 16384, 65536]
    replicates: 600

  # The same two, with a kernel so narrow that each atom is on its own.
  - name: worst-case-kernel
    distribution: {kind: worst-case}
    classifiers:
      - {family: kernel, loss: {sweep: [exponential, logistic]}, radius: 2, gamma: 400}
    sample_sizes: [64, 256, 1024, 4096, 16384, 65536]
    replicates: [400, 300, 200, 100, 50, 50]

  - name: worst-case-kernel-hinge
    distribution: {kind: worst-case, atoms: 4}
    classifiers:
      - {family: kernel, loss: hinge, radius: 2, gamma: 400}
    sample_sizes: [64, 256, 1024, 4096, 16384, 65536]
    replicates: 600

  - name: worst-case-stumps
    distribution: {kind: worst-case-cube}
    classifiers:
      - {family: stumps, loss: logistic, radius: 2}
    sample_sizes: [64, 256, 1024, 4096]
    replicates: [300, 200, 100, 60]

  # On a fixed distribution with f* in the class, learning is faster than guaranteed.
  - name: planted-linear
    distribution: {kind: planted, dimension: 2, norm: 2}
    classifiers:
      - {family: linear, loss: {sweep: [exponential, logistic]}, radius: 3}
    sample_sizes: [64, 256, 1024, 4096]
    replicates: 100

  - name: planted-stumps
    distribution: {kind: planted-stumps, dimension: 2, norm: 2}
    classifiers:
      - {family: stumps, loss: exponential, radius: 1.25}
      - {family: stumps, loss: logistic, radius: 2.5}
    sample_sizes: [64, 256, 1024, 4096]
    replicates: 60

  - name: planted-kernel
    distribution: {kind: planted-kernel, dimension: 2, norm: 4, gamma: 1}
    classifiers:
      - {family: kernel, loss: exponential, radius: 2.5}
      - {family: kernel, loss: logistic, radius: 5}
      - {family: svm, tau: {scale: 0.5, n_power: -1}}
    sample_sizes: [64, 256, 1024]
    replicates: 50

  - name: step
    distribution: {kind: step, dimension: 2, margin: 0.6}
    classifiers:
      - {family: stumps, loss: hinge, radius: 1}
    sample_sizes: [64, 256, 1024, 4096]
    replicates: 100

  # Each radius is a little over the norm of f*. Here, and only at such n, (35) says something.
  - name: large-n
    distribution: {kind: worst-case, atoms: 4, margin: 0.5}
    classifiers:
      - {family: linear, loss: exponential, radius: 1.2, fit_intercept: false}
      - {family: linear, loss: logistic, radius: 2.3, fit_intercept: false}
      - {family: linear, loss: hinge, radius: 2.1, fit_intercept: false}
      - {family: kernel, loss: exponential, radius: 1.2, gamma: 400}
      - {family: kernel, loss: logistic, radius: 2.3, gamma: 400}
      - {family: kernel, loss: hinge, radius: 2.1, gamma: 400}
      - {family: stumps, loss: exponential, radius: 1.2}
      - {family: stumps, loss: logistic, radius: 2.3}
      - {family: stumps, loss: hinge, radius: 2.1}
    sample_sizes: [16, 64, 4096, 262144, 16777216]
    replicates: 100

  # A half-plane cannot follow a checkerboard, so its excess levels off. The others can.
  - name: misspecified
    distribution: {kind: checkerboard, side: 2}
    classifiers:
      - {family: linear, loss: {sweep: [exponential, logistic, hinge]}, radius: 2}
      - {family: kernel, loss: logistic, radius: 10, gamma: 2}
    sample_sizes: [64, 256, 1024]
    replicates: 50

  # The radius and |x| are fixed, so one bound serves every dimension.
  - name: dimension
    distribution: {kind: planted, dimension: {sweep: [2, 8, 32, 128]}, norm: 2}
    classifiers:
      - {family: linear, loss: {sweep: [exponential, logistic]}, radius: 3}
    sample_sizes: [1024]
    replicates: 50

  # All six families on one problem. Its features are unbounded, so linear scores have no bound.
  - name: gaussians
    distribution: {kind: gaussian, dimension: 2, distance: 2}
    classifiers:
      - {family: halfspace}
      - {family: dictionary, dictionary: radial, size: 2}
      - {family: linear, loss: logistic, radius: 10}
      - {family: stumps, loss: exponential, radius: 2}
      - {family: kernel, loss: hinge, radius: 3, gamma: 0.5}
      - {family: svm, tau: {scale: 0.5, n_power: -1}, gamma: 0.5}
    sample_sizes: [32, 64, 128]
    replicates: 50
