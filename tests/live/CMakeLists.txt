file(GLOB java_sources CONFIGURE_DEPENDS programs/*.java ${PROJECT_SOURCE_DIR}/api/takt/api/*.java)
file(GLOB scala_sources CONFIGURE_DEPENDS programs/*.scala)
takt_jvm_program(live-java-pekko SOURCES ${java_sources} JARS pekko-1.1)
takt_jvm_program(live-java-akka SOURCES ${java_sources} JARS akka_2.12 AKKA)
takt_jvm_program(live-races SOURCES programs/races/Planted.java programs/races/Correct.java
    programs/races/Parties.java JARS pekko-1.1)
takt_jvm_program(live-records SOURCES programs/recent/Records.java JARS pekko-1.0 RELEASE 17)
takt_jvm_program(live-pekko-1.1 SOURCES ${scala_sources} JARS pekko-1.1 USES live-java-pekko)
takt_jvm_program(live-pekko-1.1_3 SOURCES programs/Exhibits.scala JARS pekko-1.1_3
    USES live-java-pekko)
takt_jvm_program(live-akka_2.12 SOURCES programs/Exhibits.scala JARS akka_2.12 AKKA
    USES live-java-akka)

takt_system_tests(live_tests
    SOURCES client.cpp channel_test.cpp races_test.cpp state_test.cpp
    USES takt_ipc GTest::gmock
    NEEDS takt libtakt program_live-pekko-1.1 program_live-pekko-1.1_3 program_live-akka_2.12
        program_actors-pekko program_threads program_live-records program_live-races)

takt_fuzzer(live_fuzz SOURCES live_fuzz.c USES takt_ipc)
