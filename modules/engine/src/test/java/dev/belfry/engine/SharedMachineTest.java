package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Belfry;
import dev.belfry.api.SqlState;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A data directory among other accounts, processes and class loaders, and under their limits. */
@DisabledOnOs(OS.WINDOWS)
class SharedMachineTest {
  @TempDir
  Path folder;

  @Test
  void dataAndBackupAreOwnerOnlyWhateverTheUmask() throws IOException {
    Path backup = Files.createDirectory(folder.resolve("backup"));
    setMode(backup, "rwxrwxrwx");
    assertThat(OtherProcess.run("umask 0", "back up", data())).isEmpty();
    assertOwnerOnly(data());
    assertOwnerOnly(backup);
  }

  @Test
  void openDirectoryIsTightenedButNotWhatItsDeployFolderLinksTo() throws IOException {
    Belfry.open(data()).close();
    Path jar = Files.createFile(folder.resolve("shared.jar"));
    Path deploy = Files.createDirectory(data().resolve("deploy"));
    Path log = Files.move(data().resolve("log"), folder.resolve("log on another disk"));
    for (Path path : everythingIn(folder)) {
      setMode(path, Files.isDirectory(path) ? "rwxr-xr-x" : "rw-r--r--");
    }
    Files.createSymbolicLink(deploy.resolve("shared.jar"), jar);
    Files.createSymbolicLink(data().resolve("log"), log);
    Belfry.open(data()).close();
    assertOwnerOnly(data());
    assertOwnerOnly(log);
    assertThat(modeOf(jar)).isEqualTo("rw-r--r--");
  }

  @Test
  void refusedDirectoryKeepsItsMode() throws IOException {
    Files.createFile(folder.resolve("thesis.tex"));
    setMode(folder, "rwxr-xr-x");
    assertFails(SqlState.WRONG_STATE, () -> Belfry.open(folder));
    assertThat(modeOf(folder)).isEqualTo("rwxr-xr-x");
  }

  @Test
  void refusedOpenFromAnotherClassLoaderKeepsTheSystemsLock() throws Exception {
    try (Belfry holder = Belfry.open(data());
        URLClassLoader redeployed = copyOfTheClassPath()) {
      Method open = redeployed.loadClass(Belfry.class.getName()).getMethod("open", Path.class);
      assertThat(open.getDeclaringClass()).isNotEqualTo(Belfry.class);
      assertThatThrownBy(() -> open.invoke(null, data()))
          .cause()
          .hasMessageContaining(
              "is in use by process " + ProcessHandle.current().pid());
      assertFails(SqlState.WRONG_STATE, () -> holder.management().backup(data()));
      holder.management().backup(folder.resolve("backup"));
      // Only the system's lock is left to a process that cannot see this one, as in a container.
      assertThat(OtherProcess.run(": >'" + data() + "/belfry.lock'", "open", data()))
          .isEqualTo(SqlState.IN_USE);
    }
  }

  @Test
  void copyingTheDirectoryLetsNobodyInAndLocksNobodyOutOfTheCopy() throws IOException {
    Path copy = folder.resolve("copy");
    try (Belfry holder = Belfry.open(data())) {
      for (Path path : everythingIn(data())) {
        Files.copy(path, copy.resolve(data().relativize(path)));
      }
      assertThat(OtherProcess.run(":", "open", data())).isEqualTo(SqlState.IN_USE);
      assertThat(OtherProcess.run(":", "open", copy)).isEqualTo("opened");
    }
    assertThat(OtherProcess.run(":", "open", data())).isEqualTo("opened");
  }

  @Test
  void lackOfRoomIsKnownWithoutItsUsualMessage() throws IOException {
    assertThat(OtherProcess.run("ulimit -f 256", "overfill", data()))
        .isEqualTo(SqlState.DISK_FULL + " [0]");
  }

  private Path data() {
    return folder.resolve("data");
  }

  private static URLClassLoader copyOfTheClassPath() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  private static void assertOwnerOnly(Path top) throws IOException {
    List<Path> paths = everythingIn(top);
    assertThat(paths).hasSizeGreaterThan(1);
    for (Path path : paths) {
      assertThat(modeOf(path))
          .as("%s", path)
          .isEqualTo(Files.isDirectory(path) ? "rwx------" : "rw-------");
    }
  }

  private static List<Path> everythingIn(Path top) throws IOException {
    try (Stream<Path> paths = Files.walk(top)) {
      return paths.filter(path -> !Files.isSymbolicLink(path)).toList();
    }
  }

  private static String modeOf(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  private static void setMode(Path path, String mode) throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
  }
}
