/** The verbs that look at a job: describe, logs, cat, report and replay. */
@NullMarked
package io.kubemapreduce.cli.inspect;

import org.jspecify.annotations.NullMarked;
