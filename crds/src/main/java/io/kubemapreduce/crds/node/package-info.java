/** Reads Kubernetes' nodes and pods, for the operator and kmr alike. */
@NullMarked
package io.kubemapreduce.crds.node;

import org.jspecify.annotations.NullMarked;
