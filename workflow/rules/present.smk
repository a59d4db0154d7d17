# The stages that users read: tables, figures and the report.


rule aggregate:
    """Tables, verdicts and provenance."""
    input:
        study.measured,
        lambda _: study.if_outdated("aggregate"),
    output:
        report(study.table("verdicts.csv"), category="Tables"),
        report(study.table("summary.csv"), category="Tables"),
        report(study.table("rates.csv"), category="Tables"),
        report(study.table("constants.csv"), category="Tables"),
        study.table("replicates.parquet"),
        report(study.path("provenance.json"), category="Tables"),
        done=study.stamp("aggregate"),
    log:
        study.log("aggregate"),
    conda:
        study.environment
    threads: study.all_threads
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        job=study.job,
    shell:
        "{params.job} aggregate --done {output.done:q} > {log:q} 2>&1"


rule figures:
    """Figures, from the tables alone."""
    input:
        rules.aggregate.output,
        lambda _: study.if_outdated("figures"),
    output:
        report(directory(study.path("figures")), patterns=["{name}.png"], category="Figures"),
        done=study.stamp("figures"),
    log:
        study.log("figures"),
    conda:
        study.environment
    threads: study.all_threads
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        job=study.job,
    shell:
        "{params.job} figures --done {output.done:q} > {log:q} 2>&1"


rule report:
    """The report, and the tables, macros and methods for a manuscript."""
    input:
        rules.aggregate.output,
        rules.figures.output.done,
        lambda _: study.if_outdated("report"),
    output:
        report(study.path("report.html"), category="Report"),
        directory(study.path("manuscript")),
        done=study.stamp("report"),
    log:
        study.log("report"),
    conda:
        study.environment
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        job=study.job,
    shell:
        "{params.job} report --done {output.done:q} > {log:q} 2>&1"
