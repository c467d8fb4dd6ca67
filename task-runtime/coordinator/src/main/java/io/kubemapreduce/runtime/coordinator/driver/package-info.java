/**
 * Takes a job's stages from a driver: a program, such as Hadoop's, that submits some after others.
 */
@NullMarked
package io.kubemapreduce.runtime.coordinator.driver;

import org.jspecify.annotations.NullMarked;
