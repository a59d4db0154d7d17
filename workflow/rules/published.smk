# The published study in results/published/. These rules run every time they are asked for.


rule paper_figures:
    """Draw results/paper-figures/ from the published tables, with no fitting."""
    log:
        study.log("paper_figures"),
    localrule: True
    conda:
        study.environment
    threads: study.all_threads
    params:
        job=study.job,
    shell:
        "{params.job} paper_figures 2>&1 | tee {log:q}"


rule verify:
    """Recompute a part of the published study, and compare."""
    log:
        study.log("verify"),
    localrule: True
    conda:
        study.environment
    threads: study.all_threads
    params:
        job=study.job,
    shell:
        "{params.job} verify 2>&1 | tee {log:q}"


rule publish:
    """Make this study the published one."""
    input:
        study.results,
    log:
        study.log("publish"),
    localrule: True
    conda:
        study.environment
    params:
        job=study.job,
    shell:
        "{params.job} publish 2>&1 | tee {log:q}"
