/** What the operator and the manifests give to the programs that run in pods. */
@NullMarked
package io.kubemapreduce.crds.pod;

import org.jspecify.annotations.NullMarked;
