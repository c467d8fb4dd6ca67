package io.kubemapreduce.hadoop.fs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs no S3 service. The cluster's tests cover the rest. */
class StoreFileSystemTest {
  private final Configuration settings = new Configuration();

  StoreFileSystemTest() {
    settings.set("fs.defaultFS", "s3a://bucket");
    UserGroupInformation.setLoginUser(UserGroupInformation.createRemoteUser("test"));
  }

  @Test
  void aTaskReachesItsOutputFolderThroughTheDefaultFileSystem(@TempDir File folder)
      throws IOException {
    FileSystem files = FileSystem.get(settings);
    Path output = new Path(folder.toURI());

    try (FSDataOutputStream out = files.create(files.makeQualified(new Path(output, "draft")))) {
      out.writeInt(7);
    }
    files.rename(new Path(output, "draft"), new Path(output, "result"));

    assertThat(files.listStatus(output))
        .extracting(FileStatus::getPath)
        .containsExactly(new Path(output, "result"));
    try (FSDataInputStream in = files.open(new Path(output, "result"))) {
      assertThat(in.readInt()).isEqualTo(7);
    }
  }

  @Test
  void relativePathsStayAtHomeAfterAProgramClosesTheFileSystem() throws IOException {
    Home.set(new Path("s3a://bucket/user/team"));
    FileSystem.get(settings).close();

    assertThat(FileSystem.get(settings).makeQualified(new Path("tmp")))
        .hasToString("s3a://bucket/user/team/tmp");
    assertThat(FileSystem.get(URI.create("s3a://other"), settings).getWorkingDirectory())
        .hasToString("s3a://other/");
  }
}
