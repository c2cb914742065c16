@echo off
rem Runs Belfry. JAVA_HOME chooses the JDK, and JAVA_OPTS reaches the JVM.
setlocal
set "BELFRY_JAVA=java"
if defined JAVA_HOME set "BELFRY_JAVA=%JAVA_HOME%\bin\java"
"%BELFRY_JAVA%" -Dfile.encoding=UTF-8 -XX:MaxNewSize=128m -Xlog:gc+ergo=off -XX:InlineSmallCode=1000 -XX:FreqInlineSize=150 -Dio.netty.leakDetection.level=disabled %JAVA_OPTS% -cp "%~dp0..\lib\*" dev.belfry.launcher.Main %*
exit /b %ERRORLEVEL%
