/** What the operator and the manifests give to the programs that run in pods. */
@NullMarked
package io.kubemapreduce.runtime.model.pod;

import org.jspecify.annotations.NullMarked;
