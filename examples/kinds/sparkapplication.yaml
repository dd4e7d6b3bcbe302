# A driver, and the two executors that it creates once it runs.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: pi
  annotations:
    muster.dev/runtime: 10m
spec:
  type: Scala
  mode: cluster
  sparkVersion: 3.5.5
  image: spark:3.5.5
  mainClass: org.apache.spark.examples.SparkPi
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples_2.12-3.5.5.jar
  driver:
    cores: 1
    memory: 1g
    serviceAccount: spark-operator-spark
  executor:
    instances: 2
    cores: 1
    memory: 1g
    gpu: {name: nvidia.com/gpu, quantity: 2}
