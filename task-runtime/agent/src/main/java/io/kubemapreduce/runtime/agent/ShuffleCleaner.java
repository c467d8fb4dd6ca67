package io.kubemapreduce.runtime.agent;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.crds.node.ApiErrors;
import io.kubemapreduce.runtime.model.id.JobId;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes a job's files once the API server says that it has ended or is gone. Silence deletes
 * nothing. It watches only the jobs that have files here, so idle nodes cost the server nothing.
 */
public final class ShuffleCleaner {
  private static final Logger LOG = LoggerFactory.getLogger(ShuffleCleaner.class);

  private final KubernetesClient kubernetes;
  private final JobDirectories directories;
  private final Map<JobId, SharedIndexInformer<MapReduceJob>> watches = new HashMap<>();

  public ShuffleCleaner(KubernetesClient kubernetes, JobDirectories directories) {
    this.kubernetes = kubernetes;
    this.directories = directories;
  }

  /** Looks at each job once. What fails now is tried again the next time. */
  public void sweep() throws IOException {
    for (JobId job : directories.list()) {
      try {
        if (hasEnded(job)) {
          directories.delete(job);
          stopWatching(job);
          LOG.info("Deleted the files of {}/{}", job.namespace(), job.name());
        }
      } catch (IOException | KubernetesClientException e) {
        LOG.warn(
            "Cannot clean up after {}/{} yet: {}",
            job.namespace(),
            job.name(),
            ApiErrors.describe(e));
        stopWatching(job);
      }
    }
  }

  private boolean hasEnded(JobId job) {
    Resource<MapReduceJob> resource =
        kubernetes.resources(MapReduceJob.class).inNamespace(job.namespace()).withName(job.name());
    SharedIndexInformer<MapReduceJob> watch = watches.get(job);
    if (watch != null
        && watch.isRunning()
        && watch.getStore().list().stream().anyMatch(found -> isLive(found, job))) {
      return false;
    }
    // A watch may lag behind a job's creation, so only a direct read is proof.
    stopWatching(job);
    if (!isLive(resource.get(), job)) {
      return true;
    }
    watches.put(job, resource.inform());
    return false;
  }

  private void stopWatching(JobId job) {
    Optional.ofNullable(watches.remove(job)).ifPresent(SharedIndexInformer::close);
  }

  private static boolean isLive(@Nullable MapReduceJob found, JobId job) {
    return found != null
        && found.getMetadata().getUid().equals(job.uid())
        && (found.getStatus() == null || !found.getStatus().hasEnded());
  }
}
