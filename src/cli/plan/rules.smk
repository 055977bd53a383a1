def paths(names):
    return [os.path.join(FOLDER, name) for name in names]


rule all:
    input:
        [path for unit in UNITS for path in paths(unit["outputs"])],


for unit in UNITS:
    # Snakemake deletes a job's outputs before it runs, so no file that exists is declared as one.
    missing = [path for path in paths(unit["outputs"]) if not os.path.exists(path)]
    if missing:

        rule:
            name:
                "solve_" + unit["subspace"].replace("-", "_")
            input:
                ancient(paths(unit["inputs"])),
            output:
                missing,
            threads: unit["threads"]
            resources:
                mem_mb=unit["memory_bytes"] // 10**6 + 200,
                runtime=10 + unit["core_seconds"] // 10,
            params:
                # A function's result is never searched for wildcards.
                build=lambda wildcards: BUILD,
                subspace=unit["subspace"],
                memory=unit["memory_bytes"],
            shell:
                "{params.build:q} --only {params.subspace} --threads {threads} --memory {params.memory}"
