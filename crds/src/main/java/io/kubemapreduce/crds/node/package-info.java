/** Reads Kubernetes' nodes, pods and errors, for all who talk to the API server. */
@NullMarked
package io.kubemapreduce.crds.node;

import org.jspecify.annotations.NullMarked;
