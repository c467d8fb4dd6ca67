/** The verbs that come before a first job: init and doctor. */
@NullMarked
package io.kubemapreduce.cli.setup;

import org.jspecify.annotations.NullMarked;
