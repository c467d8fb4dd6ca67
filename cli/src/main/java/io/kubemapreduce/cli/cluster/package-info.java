/** What the command line does with a cluster, on the rights of the person who runs it. */
@NullMarked
package io.kubemapreduce.cli.cluster;

import org.jspecify.annotations.NullMarked;
