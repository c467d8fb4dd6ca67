/** The operator's health and metrics, for the kubelet and Prometheus. */
@NullMarked
package io.kubemapreduce.operator.monitor;

import org.jspecify.annotations.NullMarked;
