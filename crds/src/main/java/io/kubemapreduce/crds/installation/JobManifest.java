package io.kubemapreduce.crds.installation;

import io.kubemapreduce.crds.job.ByteSize;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.runtime.model.file.Dataset;
import io.kubemapreduce.runtime.model.id.JobId;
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
