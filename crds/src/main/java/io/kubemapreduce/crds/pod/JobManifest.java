package io.kubemapreduce.crds.pod;

import io.kubemapreduce.crds.job.ByteSize;
import io.kubemapreduce.crds.job.JobSpec;
import java.util.List;

/**
 * All that a job's pods know of the job.
 *
 * @param spec with the storage that is in effect
 * @param defaultSplitSize the installation's, for a spec that sets none
 * @param datasets those that the job's namespace may read
 */
public record JobManifest(
    JobId id, JobSpec spec, ByteSize defaultSplitSize, List<Dataset> datasets) {}
