package io.kubemapreduce.hadoop.isolation;

import java.io.Closeable;
import java.io.IOException;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ServiceLoader;

/**
 * Registers a job's JDBC drivers for one attempt. {@link DriverManager} looks for drivers once in a
 * process, and keeps them for good. It heeds only callers that can see a driver, so every {@link
 * JobLoader} defines this class anew.
 */
public final class JdbcDrivers implements Closeable {
  private final ClassLoader loader = getClass().getClassLoader();

  public JdbcDrivers() {
    // A driver registers itself as its class is initialised.
    ServiceLoader.load(Driver.class, loader).forEach(driver -> {});
  }

  @Override
  public void close() throws IOException {
    try {
      for (Driver driver : DriverManager.drivers().toList()) {
        if (driver.getClass().getClassLoader() == loader) {
          DriverManager.deregisterDriver(driver);
        }
      }
    } catch (SQLException e) {
      throw new IOException("a JDBC driver cannot be released", e);
    }
  }
}
