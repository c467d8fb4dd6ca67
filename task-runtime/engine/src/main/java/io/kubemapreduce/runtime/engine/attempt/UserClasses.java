package io.kubemapreduce.runtime.engine.attempt;

/** Makes instances of the classes that a job's spec names. */
public interface UserClasses {
  /** Those of a program whose settings name none. */
  UserClasses NONE =
      new UserClasses() {
        @Override
        public <T> T create(String className, Class<T> type, String field) {
          throw new IllegalStateException(field + " names a class");
        }
      };

  /** Takes the field of the spec that names the class, for the message if that fails. */
  <T> T create(String className, Class<T> type, String field);
}
