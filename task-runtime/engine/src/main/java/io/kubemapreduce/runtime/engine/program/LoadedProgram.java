package io.kubemapreduce.runtime.engine.program;

import io.kubemapreduce.runtime.engine.attempt.UserClasses;
import io.kubemapreduce.runtime.model.plan.TaskSettings;
import java.nio.file.Path;
import java.util.Map;

/**
 * A program as one attempt runs it.
 *
 * @param files the originals of its files, by name
 * @param classes has the formats that the settings name by class, which a script's may do too
 */
public record LoadedProgram(
    Program program, TaskSettings settings, Map<String, Path> files, UserClasses classes) {}
