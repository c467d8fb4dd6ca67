/** One HTML page on an ended job, made from its history. */
@NullMarked
package io.kubemapreduce.cli.report;

import org.jspecify.annotations.NullMarked;
