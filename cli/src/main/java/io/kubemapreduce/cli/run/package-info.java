/** The verbs that start a job: run, submit and hadoop. */
@NullMarked
package io.kubemapreduce.cli.run;

import org.jspecify.annotations.NullMarked;
