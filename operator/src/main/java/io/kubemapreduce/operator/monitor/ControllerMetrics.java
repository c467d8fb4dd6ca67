package io.kubemapreduce.operator.monitor;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.api.monitoring.Metrics.ControllerExecution;
import io.javaoperatorsdk.operator.processing.Controller;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.operator.status.Statuses;
import io.kubemapreduce.runtime.model.status.Phase;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.Locale;

/** Measures the jobs and their reconciliation, through the SDK's hooks. */
public final class ControllerMetrics implements Metrics {
  private final MeterRegistry registry;
  private final Timer reconciliations;
  private final Counter errors;
  private volatile boolean leads;

  public ControllerMetrics(MeterRegistry registry) {
    this.registry = registry;
    reconciliations = registry.timer("kmr.reconcile");
    errors = registry.counter("kmr.reconcile.errors");
    Gauge.builder("kmr.leader", () -> leads ? 1 : 0).register(registry);
  }

  /** Lasts for good, since an operator that loses the lead exits. */
  public void noteLead() {
    leads = true;
  }

  /** Jobs are counted in the watch's cache at each scrape, so the counts cannot drift. */
  @Override
  public void controllerRegistered(Controller<? extends HasMetadata> controller) {
    for (Phase phase : Phase.values()) {
      Gauge.builder("kmr.jobs", () -> count(controller, phase))
          .tag("phase", phase.name().toLowerCase(Locale.ROOT))
          .register(registry);
    }
  }

  @Override
  public <T> T timeControllerExecution(ControllerExecution<T> execution) throws Exception {
    try {
      return reconciliations.recordCallable(execution::execute);
    } catch (Exception e) {
      errors.increment();
      throw e;
    }
  }

  private static long count(Controller<? extends HasMetadata> controller, Phase phase) {
    return controller
        .getEventSourceManager()
        .getControllerEventSource()
        .list()
        .map(MapReduceJob.class::cast)
        .filter(job -> Statuses.progressOf(job.getStatus()).phase() == phase)
        .count();
  }
}
