# Explores a program in 16 pods. Their indexes run from 0, and shard 0/16 is the same as 16/16.
apiVersion: batch/v1
kind: Job
metadata:
  name: explore
spec:
  completionMode: Indexed
  completions: 16
  parallelism: 16
  # A finding fails its pod, and would be found again by a retry.
  backoffLimitPerIndex: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: explore
          # Your own image, with a JDK, takt, and the program at /app/app.jar.
          image: registry.example.com/app-with-takt:latest
          workingDir: /results
          command: [sh, -c]
          args:
            - >-
              takt explore --runs 100000 --shard "$JOB_COMPLETION_INDEX/16" --jobs 1 --format json
              -o "/results/fail-$JOB_COMPLETION_INDEX.takt"
              -- java -jar /app/app.jar >"/results/$JOB_COMPLETION_INDEX.json"
          resources:
            requests: {cpu: "1", memory: 1Gi}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: explore-results}
