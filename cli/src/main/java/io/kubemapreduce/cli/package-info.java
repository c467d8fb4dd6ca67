/** The {@code kmr} command, with one class for each verb. */
@NullMarked
package io.kubemapreduce.cli;

import org.jspecify.annotations.NullMarked;
