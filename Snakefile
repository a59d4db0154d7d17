# The bayesgap study: `snakemake --cores 8`, or `snakemake --cores 8 --configfile FILE`.

from snakemake.utils import min_version

from bayesgap.cli.wiring import wiring_for

min_version("9.27")

study = wiring_for(workflow)


rule all:
    input:
        study.results,


include: "workflow/rules/measure.smk"
include: "workflow/rules/present.smk"
include: "workflow/rules/published.smk"


onstart:
    study.start()


onsuccess:
    study.finish()
