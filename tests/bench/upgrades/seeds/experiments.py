"""Experiments, runs and registered models, with the same ids in each version of MLflow."""

from unittest.mock import patch
from uuid import UUID

from mlflow.tracking import MlflowClient

START = 1_700_000_000_000
RUNS = [("baseline", 3, 0.71), ("deeper-trees", 8, 0.83), ("tuned", 6, 0.88)]

client = MlflowClient()
churn = client.create_experiment("Churn")
client.create_experiment("Pricing")
for model in ("churn-classifier", "price-forecast"):
    client.create_registered_model(model, tags={"team": "growth"})

for number, (name, depth, accuracy) in enumerate(RUNS, 1):
    start = START + number * 3_600_000
    with patch("uuid.uuid4", return_value=UUID(str(number) * 32)):
        run = client.create_run(
            churn, start, {"mlflow.runName": name, "mlflow.user": "ada", "team": "growth"}
        )
    run_id = run.info.run_id
    client.log_param(run_id, "depth", depth)
    client.log_param(run_id, "rate", number / 10)
    for step in range(3):
        client.log_metric(run_id, "accuracy", accuracy - (2 - step) / 10, start + step * 1000, step)
        client.log_metric(run_id, "loss", 1 - accuracy + (2 - step) / 10, start + step * 1000, step)
    client.log_text(run_id, "Trained on the March figures.\n", "notes.txt")
    client.log_text(run_id, "age\nplan\n", "features.txt")
    client.set_terminated(run_id, end_time=start + 60_000)
    if number > 1:
        client.create_model_version("churn-classifier", run.info.artifact_uri, run_id, {"checked": "yes"})
