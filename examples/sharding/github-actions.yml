# Explores a program in four jobs. Each fails if one of its runs does, and keeps its trace.
name: explore
on: [push]
jobs:
  explore:
    runs-on: ubuntu-latest
    # Your own image, with a JDK, takt, and the program at /app/app.jar.
    container: registry.example.com/app-with-takt:latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - run: >-
          takt explore --runs 20000 --shard ${{ matrix.shard }}/4 --format json
          -- java -jar /app/app.jar >result.json
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: |
            result.json
            fail.takt*
            hs_err_pid*.log
