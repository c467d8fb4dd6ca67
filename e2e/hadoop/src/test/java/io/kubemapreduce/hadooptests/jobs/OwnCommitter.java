package io.kubemapreduce.hadooptests.jobs;

import org.apache.hadoop.mapred.FileOutputCommitter;

/** A committer that the engine knows nothing of. */
public final class OwnCommitter extends FileOutputCommitter {}
