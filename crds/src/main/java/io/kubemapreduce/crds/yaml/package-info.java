/** Reads a job's YAML for a local run, and does for it what the API server does on a cluster. */
@NullMarked
package io.kubemapreduce.crds.yaml;

import org.jspecify.annotations.NullMarked;
