package dev.belfry.notify.race;

import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.ASM9;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Predicate;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** Loads its own copy of Belfry, in which the chosen classes have {@link SwitchPoints}. */
public final class RewritingLoader extends ClassLoader {
  private final Predicate<String> chosen;

  public RewritingLoader(Predicate<String> chosen) {
    super(RewritingLoader.class.getClassLoader());
    this.chosen = chosen;
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!name.startsWith("dev.belfry.") || name.startsWith(Race.class.getPackageName())) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] code = chosen.test(name) ? rewrite(in.readAllBytes()) : in.readAllBytes();
      return defineClass(name, code, 0, code.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private static byte[] rewrite(byte[] code) {
    ClassReader reader = new ClassReader(code);
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    ClassVisitor rewriter = new ClassVisitor(ASM9, writer) {
      @Override
      public MethodVisitor visitMethod(
          int access, String name, String type, String signature, String[] exceptions) {
        return new SwitchPoints(
            super.visitMethod(access & ~ACC_SYNCHRONIZED, name, type, signature, exceptions),
            reader.getClassName(),
            (access & ACC_SYNCHRONIZED) != 0);
      }
    };
    reader.accept(rewriter, ClassReader.EXPAND_FRAMES);
    return writer.toByteArray();
  }
}
