package io.kubemapreduce.hadoop.isolation;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Rewrites a class to call {@link ProcessCalls}. Java has no other way to give a thread its own
 * environment, or to keep it from ending the process.
 */
final class CallRedirector extends MethodVisitor {
  private static final String TARGET = Type.getInternalName(ProcessCalls.class);
  private static final Set<Class<?>> RECEIVERS = Set.of(Runtime.class, ProcessBuilder.class);

  /** The tag of a reference to a method, in a class file's constant pool. */
  private static final int METHOD_REFERENCE = 10;

  /** For each of the JDK's methods, the descriptor of the one that stands for it. */
  private static final Map<Call, String> STAND_INS =
      Arrays.stream(ProcessCalls.class.getDeclaredMethods())
          .filter(method -> Modifier.isPublic(method.getModifiers()))
          .collect(toUnmodifiableMap(CallRedirector::original, Type::getMethodDescriptor));

  private record Call(String owner, String name, String descriptor) {}

  private CallRedirector(MethodVisitor next) {
    super(Opcodes.ASM9, next);
  }

  static byte[] rewrite(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    if (!needsRewriting(reader)) {
      return classFile;
    }
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            return new CallRedirector(
                super.visitMethod(access, name, descriptor, signature, thrown));
          }
        },
        0);
    return writer.toByteArray();
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    String standIn = STAND_INS.get(new Call(owner, name, descriptor));
    if (standIn == null) {
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    } else {
      super.visitMethodInsn(Opcodes.INVOKESTATIC, TARGET, name, standIn, false);
    }
  }

  /** This is where method references are, such as {@code System::getenv}. */
  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    super.visitInvokeDynamicInsn(
        name,
        descriptor,
        bootstrap,
        Arrays.stream(arguments).map(CallRedirector::redirect).toArray());
  }

  private static Object redirect(Object constant) {
    if (constant instanceof Handle method) {
      String standIn =
          STAND_INS.get(new Call(method.getOwner(), method.getName(), method.getDesc()));
      if (standIn != null) {
        return new Handle(Opcodes.H_INVOKESTATIC, TARGET, method.getName(), standIn, false);
      }
    }
    return constant;
  }

  /** Few classes do, and their constant pool tells without a pass over the code. */
  private static boolean needsRewriting(ClassReader reader) {
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int start = reader.getItem(item);
      if (start > 0 && reader.readByte(start - 1) == METHOD_REFERENCE) {
        int nameAndType = reader.getItem(reader.readUnsignedShort(start + 2));
        Call call =
            new Call(
                reader.readClass(start, buffer),
                reader.readUTF8(nameAndType, buffer),
                reader.readUTF8(nameAndType + 2, buffer));
        if (STAND_INS.containsKey(call)) {
          return true;
        }
      }
    }
    return false;
  }

  private static Call original(Method standIn) {
    Type[] parameters = Type.getArgumentTypes(standIn);
    boolean hasReceiver =
        parameters.length > 0 && RECEIVERS.contains(standIn.getParameterTypes()[0]);
    return new Call(
        (hasReceiver ? parameters[0] : Type.getType(System.class)).getInternalName(),
        standIn.getName(),
        Type.getMethodDescriptor(
            Type.getReturnType(standIn),
            Arrays.copyOfRange(parameters, hasReceiver ? 1 : 0, parameters.length)));
  }
}
