package io.kubemapreduce.runtime.engine.program.java;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells whether a class could carry something from one task to the next. In doubt, it could. */
final class StaticState {
  private static final Set<Class<?>> IMMUTABLE = Set.of(String.class, Pattern.class);

  private StaticState() {}

  static boolean isIn(Class<?> type) {
    try {
      // An enum's constants are static, and so in effect are their fields.
      boolean isConstant = Enum.class.isAssignableFrom(type);
      return Stream.of(type.getDeclaredFields())
          .filter(field -> !field.isSynthetic() && !field.isEnumConstant())
          .filter(field -> isConstant || Modifier.isStatic(field.getModifiers()))
          .anyMatch(StaticState::canChange);
    } catch (LinkageError fieldOfAMissingType) {
      return true;
    }
  }

  /** Whether it is tied to a native library, which a JVM loads only once. */
  static boolean isNative(Class<?> type) {
    try {
      return Stream.of(type.getDeclaredMethods())
          .anyMatch(method -> Modifier.isNative(method.getModifiers()));
    } catch (LinkageError methodOfAMissingType) {
      return false;
    }
  }

  private static boolean canChange(Field field) {
    return !Modifier.isFinal(field.getModifiers())
        || !(field.getType().isPrimitive() || IMMUTABLE.contains(field.getType()));
  }
}
