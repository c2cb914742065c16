package dev.belfry.notify.race;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Rewrites a method so that {@link Hooks} stand in for its locks and waits, and come before its
 * volatile fields, atomics, concurrent collections, queue calls and copies within a queue.
 */
final class SwitchPoints extends MethodVisitor implements Opcodes {
  private static final String ON_OBJECT = "(Ljava/lang/Object;)V";

  private final String className;
  private final boolean isSynchronized;
  private final Label body = new Label();

  SwitchPoints(MethodVisitor target, String className, boolean isSynchronized) {
    super(ASM9, target);
    this.className = className;
    this.isSynchronized = isSynchronized;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    if (isSynchronized) {
      hookOnThis("lock");
      super.visitLabel(body);
    }
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode == MONITORENTER || opcode == MONITOREXIT) {
      hook(opcode == MONITORENTER ? "lock" : "unlock", ON_OBJECT);
      return;
    }
    if (isSynchronized && opcode >= IRETURN && opcode <= RETURN) {
      hookOnThis("unlock");
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    if (isSynchronized) {
      Label thrown = new Label();
      super.visitTryCatchBlock(body, thrown, thrown, null);
      super.visitLabel(thrown);
      super.visitFrame(F_NEW, 1, new Object[] {className}, 1, new Object[] {"java/lang/Throwable"});
      hookOnThis("unlock");
      super.visitInsn(ATHROW);
    }
    super.visitMaxs(maxStack, maxLocals);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String type) {
    if (isVolatile(owner, name)) {
      access(owner + "." + name, opcode == PUTFIELD || opcode == PUTSTATIC);
    }
    super.visitFieldInsn(opcode, owner, name, type);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String type, boolean isInterface) {
    String withReceiver = "(Ljava/lang/Object;" + type.substring(1);
    if (owner.endsWith("/ReentrantLock") && opcode == INVOKEVIRTUAL) {
      hook(name, withReceiver);
    } else if (name.equals("wait") || name.equals("timedWait")) {
      hook("await", withReceiver);
    } else if (name.equals("notifyAll")) {
      hook("wakeAll", withReceiver);
    } else {
      if (owner.matches("java/util/concurrent/(atomic/|Concurrent).*") && !name.equals("<init>")) {
        access(className + "'s " + owner, !name.equals("get"));
      } else if (owner.endsWith("/ByteQueue") && opcode == INVOKEINTERFACE) {
        if (name.equals("read") || name.equals("trim")) {
          access("the queue's tail", name.equals("trim"));
        }
      } else if (name.equals("arraycopy") && className.startsWith("dev/belfry/queue/")) {
        access("the queue's bytes", true);
      }
      super.visitMethodInsn(opcode, owner, name, type, isInterface);
    }
  }

  private void access(String variable, boolean writes) {
    super.visitLdcInsn(variable);
    super.visitInsn(writes ? ICONST_1 : ICONST_0);
    hook("access", "(Ljava/lang/String;Z)V");
  }

  private void hookOnThis(String name) {
    super.visitVarInsn(ALOAD, 0);
    hook(name, ON_OBJECT);
  }

  private void hook(String name, String type) {
    super.visitMethodInsn(INVOKESTATIC, Type.getInternalName(Hooks.class), name, type, false);
  }

  private static boolean isVolatile(String owner, String name) {
    try {
      Class<?> type = Class.forName(owner.replace('/', '.'), false, Hooks.class.getClassLoader());
      for (; type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          if (field.getName().equals(name)) {
            return Modifier.isVolatile(field.getModifiers());
          }
        }
      }
      return false;
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
