"""A real Dask scheduler and two worker processes, on loopback."""

import subprocess
import sys

from distributed import Client, LocalCluster

import chimera_rules as cr
from chimera_rules.analysis import simulate
from chimera_rules.analysis.workers import cluster

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None}
WORKER = ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
# Even with no dashboard, each process has a port for health checks.
HEALTH = "127.0.0.1:0"


def test_losing_a_worker_midway_does_not_change_the_result(tmp_path):
    rules = cr.load("leduc_poker")
    run = {"games": 100, "bots": ["search:1", "random"], "seed": 1}
    settings = {"dashboard": False, "dashboard_address": HEALTH}
    with LocalCluster(
        n_workers=0, protocol="tcp", scheduler_port=0, scheduler_kwargs=settings, **LOOPBACK
    ) as local:
        address = local.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, *WORKER]
        command += ["--dashboard-address", HEALTH, "--local-directory", str(tmp_path)]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]

        def lose_one(outcome):
            if outcome.number == 10:
                workers[0].kill()

        try:
            with Client(address, set_as_default=False) as watcher:
                watcher.wait_for_workers(2, timeout=120)
                with cluster(address) as (executor, count):
                    report = simulate(
                        rules, executor=executor, workers=count, on_game=lose_one, **run
                    )
                assert len(watcher.nthreads()) == 1
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert report.to_dict() == simulate(rules, **run).to_dict()
