/** The verbs that steer a job on a cluster: suspend, resume and rerun. */
@NullMarked
package io.kubemapreduce.cli.control;

import org.jspecify.annotations.NullMarked;
