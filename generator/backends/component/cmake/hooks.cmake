# The first two functions have regenerate.cmake run when the project is configured, and at the start of each build.
cmake_policy(PUSH)
cmake_policy(VERSION 3.16)

# Sets `result` to whether the component's CMakeLists.txt was written again, since CMake has already read the old one.
function(wirepact_regenerate_now result)
    set(${result} FALSE PARENT_SCOPE)
    # ESP-IDF's first pass is a script. It sees no variable of the project, and also reads components that are not built.
    if(CMAKE_SCRIPT_MODE_FILE)
        return()
    endif()

    file(SHA256 "${CMAKE_CURRENT_LIST_FILE}" before)
    execute_process(
        COMMAND "${CMAKE_COMMAND}" "-DWIREPACT=${WIREPACT}" "-DTOOL_STAMP=${CMAKE_CURRENT_BINARY_DIR}/wirepact.tool"
            -P "${CMAKE_CURRENT_LIST_DIR}/cmake/regenerate.cmake"
        RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${CMAKE_CURRENT_LIST_DIR} is out of date. The cause and the fix are above.")
    endif()
    file(SHA256 "${CMAKE_CURRENT_LIST_FILE}" after)

    # ESP-IDF took the requirements from the old file, in its first pass, so the build must configure once more.
    if(ESP_PLATFORM AND NOT before STREQUAL after)
        set(wirepact_configured_with "${before}" PARENT_SCOPE)
    elseif(NOT DEFINED wirepact_configured_with)
        set(wirepact_configured_with "${after}" PARENT_SCOPE)
    endif()
    if(NOT before STREQUAL after)
        set(${result} TRUE PARENT_SCOPE)
    endif()
endfunction()

# Compares contents in every build, since file times cannot be trusted. The stamp holds the hash of the CMakeLists.txt
# that the build was configured with, and changes when the list of files does.
function(wirepact_regenerate_before library)
    if(CMAKE_SCRIPT_MODE_FILE)
        return()
    endif()

    set(stamp "${CMAKE_CURRENT_BINARY_DIR}/wirepact.stamp")
    file(WRITE "${stamp}" "${wirepact_configured_with}")
    set(command "${CMAKE_COMMAND}" "-DWIREPACT=${WIREPACT}" "-DSTAMP=${stamp}"
        "-DTOOL_STAMP=${CMAKE_CURRENT_BINARY_DIR}/wirepact.tool")
    set(script "${CMAKE_CURRENT_LIST_DIR}/cmake/regenerate.cmake")
    get_filename_component(name "${CMAKE_CURRENT_LIST_DIR}" NAME)
    set(comment "Comparing ${name} with its declaration")

    if(CMAKE_GENERATOR MATCHES "Ninja")
        # Ninja plans a whole build at once, but first brings up to date whatever the configuration depends on.
        add_custom_target(${library}_regenerate COMMAND ${command} -P "${script}" BYPRODUCTS "${stamp}"
            COMMENT "${comment}" USES_TERMINAL VERBATIM)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${stamp}")
    else()
        # Make reads a library's rules only when its turn comes, so the script can configure again just before.
        add_custom_target(${library}_regenerate COMMAND ${command} "-DCONFIGURE=${CMAKE_BINARY_DIR}" -P "${script}"
            COMMENT "${comment}" VERBATIM)
        add_dependencies(${library} ${library}_regenerate)
    endif()
endfunction()

# For the linux target, g++ 12 finds a comparison in ESP-IDF 6.0's nvs_flash ambiguous from C++20 on.
function(wirepact_fit_nvs_flash)
    if(TARGET __idf_nvs_flash)
        target_compile_options(__idf_nvs_flash PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-std=gnu++17>")
    endif()
endfunction()

if(IDF_TARGET STREQUAL "linux" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13
        AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.19 AND NOT CMAKE_SCRIPT_MODE_FILE)
    # By the end of the project, each component has its target.
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL wirepact_fit_nvs_flash)
endif()
cmake_policy(POP)
