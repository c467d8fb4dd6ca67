package io.kubemapreduce.runtime.coordinator.simulation;

import io.kubemapreduce.runtime.coordinator.driver.DriverSubmissions;
import io.kubemapreduce.runtime.coordinator.lifecycle.JobLifecycle;
import io.kubemapreduce.runtime.coordinator.lifecycle.StageSource;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.plan.DriverPlan;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.Stage;
import io.kubemapreduce.runtime.model.plan.TaskPolicy;
import io.kubemapreduce.runtime.model.protocol.DriverApi;
import io.kubemapreduce.runtime.model.status.Progress;
import java.io.IOException;
import java.util.List;

/**
 * A driver that makes one submission through the real {@link DriverSubmissions}, and starts anew
 * with each coordinator. Its job's journal is in another bucket than its output.
 */
final class ModelDriver implements StageSource {
  static final Location HOME = Location.parse("s3://homes/job");

  private final ModelJob job;
  private final List<JournalAudit> earlier;

  ModelDriver(ModelJob job) {
    this.job = job;
    earlier = job.world.invariants.audits();
  }

  @Override
  public Progress run(JobLifecycle lifecycle) throws IOException {
    TaskPolicy policy = job.policy;
    DriverSubmissions submissions =
        new DriverSubmissions(
            lifecycle, new DriverPlan(job.id, null, true, policy.timeoutSeconds()), HOME);
    earlier.forEach(submission -> submission.isFenced = true);
    Stage map = job.dataflow.stages().get(0);
    DriverApi.Submission submission =
        new DriverApi.Submission(
            "only",
            RandomSteps.PROGRAM,
            ((Source.Splits) map.source()).splits(),
            map.lastPass().sink() instanceof Sink.Shuffle shuffle ? shuffle.partitions() : 0,
            policy.maxAttempts(),
            policy.backsUp(),
            FaultSimulation.OUTPUT);
    return lifecycle.end(submissions.run(submission, job.world.cluster.views()).progress());
  }
}
