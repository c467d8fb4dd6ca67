/** The verbs of node datasets: put, ls and rm. */
@NullMarked
package io.kubemapreduce.cli.dataset;

import org.jspecify.annotations.NullMarked;
