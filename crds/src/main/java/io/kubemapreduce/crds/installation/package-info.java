/** An installation's settings, and a job's spec with those that apply to it. */
@NullMarked
package io.kubemapreduce.crds.installation;

import org.jspecify.annotations.NullMarked;
