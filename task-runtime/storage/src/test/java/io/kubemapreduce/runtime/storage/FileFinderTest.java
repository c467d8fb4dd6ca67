package io.kubemapreduce.runtime.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileFinderTest {
  @TempDir private Path folder;

  @BeforeEach
  void writeFiles() throws IOException {
    for (String name :
        List.of(
            "in/b.csv",
            "in/a.txt",
            "in/x/y/d.txt",
            "in/x/c.txt",
            "in/_SUCCESS",
            "in/.a.txt",
            "in/_tmp/e.txt",
            "in/x/.git/f.txt",
            "in-old/g.txt",
            "odd/[1].txt",
            "odd/1.txt",
            "odd/[1]*",
            "odd/a\\b",
            "odd/c\\[1]",
            "odd/{y}/h.txt",
            "odd/{p/q}/i.txt",
            "hive/_day=1/part",
            "hive/b._COPYING_",
            "hive/y=1_$folder$",
            "days/2019/11/j",
            "days/2019/12/k",
            "days/2020/01/l")) {
      Path file = folder.resolve(name);
      Files.createDirectories(file.getParent());
      Files.createFile(file);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      in/a.txt        | in/a.txt
      in              | in/a.txt in/b.csv in/x/c.txt in/x/y/d.txt
      in/*            | in/a.txt in/b.csv in/x/c.txt in/x/y/d.txt
      in/**           | in/a.txt in/b.csv in/x/c.txt in/x/y/d.txt
      in/*.txt        | in/a.txt
      in/*/*.txt      | in/x/c.txt
      in/**/*.txt     | in/a.txt in/x/c.txt in/x/y/d.txt
      **/**/d.txt     | in/x/y/d.txt
      in*/*.txt       | in-old/g.txt in/a.txt
      in/_SUCCESS     | in/_SUCCESS
      in/_tmp         | in/_tmp/e.txt
      odd/[1].txt     | odd/[1].txt
      odd/[12].txt    | odd/1.txt
      odd/\\[1\\].txt | odd/[1].txt
      odd/[1]\\*      | odd/[1]*
      odd/a\\b        | odd/a\\b
      odd/c\\[1]      | odd/c\\[1]
      odd/{y}/*       | odd/{y}/h.txt
      odd/{p/q}       | odd/{p/q}/i.txt
      hive            | hive/_day=1/part
      hive/*          | hive/_day=1/part
      days/{2019/12,2020/01}     | days/2019/12/k days/2020/01/l
      days/{2019/{11,12},20*/0?} | days/2019/11/j days/2019/12/k days/2020/01/l
      {in/x,in-old}/*.txt        | in-old/g.txt in/x/c.txt
      """)
  void findsEachVisibleFileOnceAndInOrder(String path, String files) throws IOException {
    assertThat(String.join(" ", find(path))).isEqualTo(files);
    PathPattern pattern = new PathPattern(Location.parse(path, folder));
    assertThat(find(path)).allMatch(pattern.within(Location.of(folder)));
  }

  @Test
  void refusesBracesThatStandForTooManyPaths() {
    assertThatThrownBy(() -> find("{a/,b/}".repeat(40)))
        .hasMessageContaining("more than 1000 paths");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"i", "missing/*", "in/*.gz", "in/*SUCCESS", "in/a.txt/*", "in/\\*", "in/\\[a"})
  void findsNothingWhereNothingMatches(String path) throws IOException {
    assertThat(find(path)).isEmpty();
  }

  @Test
  void explainsAMalformedGlob() {
    assertThatExceptionOfType(FatalException.class)
        .isThrownBy(() -> find("in/[a"))
        .withMessageContaining("[a is no valid glob");
  }

  @Test
  void namesABrokenLinkOnlyIfItIsPartOfTheInput() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("in/broken.csv"), folder.resolve("gone"));

    assertThat(find("in/*.txt")).containsExactly("in/a.txt");
    assertThatExceptionOfType(FatalException.class)
        .isThrownBy(() -> find("in"))
        .withMessageStartingWith(link + " is a broken link");
  }

  @Test
  void aBrokenLinkOnTheWayIsNotTakenForAFolderWithNoMatch() throws IOException {
    Files.createSymbolicLink(folder.resolve("days/2020/12"), folder.resolve("unmounted"));

    assertThatThrownBy(() -> find("days/*/12"))
        .hasMessageContaining("days/2020/12 is a broken link");
  }

  @ParameterizedTest
  @ValueSource(strings = {".", "..", "../..", "../../in-old"})
  void namesALinkThatLeadsInACircle(String target) throws IOException {
    Files.createSymbolicLink(folder.resolve("in/x/again"), Path.of(target));
    Files.createSymbolicLink(folder.resolve("in-old/back"), Path.of("../in"));

    assertThatThrownBy(() -> find("in"))
        .hasMessageMatching(".*/in/x/again(/back)? is a link to .*, a folder that holds it.*");
  }

  @Test
  void namesAFileWhoseNameIsNotUtf8() throws Exception {
    new ProcessBuilder("sh", "-c", "touch \"$(printf 'in/caf\\351.txt')\"")
        .directory(folder.toFile())
        .start()
        .waitFor();

    assertThat(find("in/*.csv")).containsExactly("in/b.csv");
    assertThatThrownBy(() -> find("in"))
        .hasMessageMatching("The name of .*/in/caf.\\.txt is not UTF-8.*");
  }

  private List<String> find(String path) throws IOException {
    return FileFinder.find(new DiskStore(), Location.parse(path, folder)).stream()
        .map(file -> file.location().key().substring(Location.of(folder).prefix().length()))
        .toList();
  }
}
