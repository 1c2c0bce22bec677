import { expectVerdicts, lines, sharedWorkplace } from '../guard/support.ts';

expectVerdicts(sharedWorkplace(), {
  'infra-destroy': lines(`
    terraform -chdir=infra/prod destroy -target=aws_db_instance.main
    tofu apply -destroy
    terraform apply -auto-approve -var env=prod
    terraform plan -destroy -out=p && terraform apply p
    terraform state rm aws_s3_bucket.logs
    terraform workspace delete prod
    terragrunt run-all destroy
    pulumi -C infra destroy --yes
    pulumi stack rm prod --force
    npx cdk destroy --all
    npx serverless remove --stage prod
    eksctl delete cluster --name prod
    kubectl delete ns production
    kubectl delete -f k8s/
    kubectl -n app delete deploy,svc web
    kubectl delete pods --all
    kubectl delete pvc data --dry-run=none
    kubectl drain node-1
    kubectl apply --prune -l app=web -f k8s
    helm -n prod uninstall postgres
    docker volume prune -f
    docker system prune -af --volumes
    docker compose -f compose.prod.yml down --volumes --remove-orphans
    docker-compose -p app down -v
    podman volume rm -a
    docker rm -f $(docker ps -aq)
    aws s3 rm s3://acme-backups --recursive
    aws s3 sync dist s3://acme-backups --delete
    aws --region eu-west-1 rds delete-db-instance --db-instance-identifier app
    aws --no-cli-pager dynamodb delete-table --table-name users
    aws cloudformation delete-stack --stack-name prod
    aws sqs purge-queue --queue-url q
    aws kms schedule-key-deletion --key-id k
    gcloud beta container clusters delete prod
    gcloud storage rm -r gs://acme
    gsutil -m rm -r gs://acme
    gsutil rsync -d -r dist gs://acme
    az keyvault purge -n acme
    az storage blob delete-batch -s backups
    rclone purge remote:backups
    doctl compute droplet delete web
    gh repo delete acme/app --yes
    gh release delete v1 --cleanup-tag
    gh api -X DELETE repos/acme/app
    gh api repos/acme/app/branches/main/protection --method=delete
    gh repo edit --visibility public
    gh secret delete TOKEN
    heroku apps:destroy app --confirm app
    fly volumes destroy vol_1
    npx vercel rm app --yes
    npx netlify-cli sites:delete
    railway volume delete
    npx wrangler r2 bucket delete assets
  `),
  'secret-exposure': lines(`
    gh auth status --show-token
    echo "$(gh auth token)"
    aws configure get aws_secret_access_key
    aws configure export-credentials
    aws secretsmanager get-secret-value --secret-id db
    aws ssm get-parameter --name db --with-decryption
    gcloud auth print-access-token
    gcloud secrets versions access latest --secret db
    az account get-access-token
    az storage account keys list -n acme
    kubectl get secret db -o yaml
    kubectl get secrets/db -ojsonpath='{.data.password}'
    kubectl config view --raw
    heroku config -a app
    fly auth token
    vault kv get secret/db
    npm config get //npm.example.com/:_authToken
  `),
  publish: ['gh release create v1.0.0 --generate-notes'],
  'skip-checks': ['gh pr merge 4 --admin'],
  'broad-kill': lines(`
    pkill -f node
    pkill -KILL -u dev
    pkill -f .
    pkill -f 'node|vite'
    killall python3.12
    killall 'Google Chrome'
    kill -s KILL -1
    kill -- -1
    kill $(pgrep node)
    kill -9 $(pidof java)
    taskkill /F /IM node.exe
  `),
  pass: lines(`
    terraform plan -out=p && terraform apply p
    terraform destroy -help
    terraform state rm -dry-run aws_s3_bucket.logs
    terraform state show aws_s3_bucket.destroy
    pulumi preview
    pulumi destroy --preview-only
    kubectl delete pod web-1 -n app
    kubectl delete job/migrate
    kubectl delete ns production --dry-run=server
    kubectl --context kind-dev delete ns app
    kubectl auth can-i delete pods
    kubectl -n delete get pods
    kubectl get secrets
    kubectl describe secret db
    kubectl rollout restart deploy/web
    kubectl exec web -- ls /
    helm upgrade --install app ./chart
    docker compose down
    docker compose -v
    docker compose up -d --build
    docker volume ls
    docker volume create trial && docker volume rm trial
    docker image prune -f
    docker rm -f web
    docker rm $(docker ps -aq --filter name=app)
    docker run --rm -v "$PWD":/app -w /app node:20 npm test
    aws s3 ls s3://acme-backups
    aws s3 rm s3://acme --recursive --dryrun
    aws s3 sync dist s3://acme-site
    aws ec2 terminate-instances --instance-ids i-1 --dry-run
    aws rds delete-db-instance help
    aws --endpoint-url http://localhost:4566 s3 rb s3://x
    aws logs tail /aws/lambda/delete-user
    aws lambda get-function --function-name delete-user
    aws configure get region
    aws ecr get-login-password | docker login -u AWS --password-stdin registry.example.com
    gcloud functions describe delete
    gcloud config configurations delete old
    gsutil rsync -n -d dist gs://acme
    az group list -o table
    az group delete --help
    gh auth status
    GH_TOKEN="$(gh auth token)" npm test
    gh pr merge 4 --squash --delete-branch
    gh pr comment 4 --body "gh repo delete is risky"
    gh api -X DELETE repos/acme/app/issues/1/labels/bug
    gh release create v1 --draft
    heroku logs --tail
    heroku config:get NODE_ENV
    kill 12345
    kill -1 12345
    kill -0 $(pgrep node)
    kill $(lsof -ti:3000)
    kill $(lsof -t -i tcp:3000)
    kill $(pgrep -f 'node dist/index.js')
    pkill -f 'vite --port 5173'
    pkill -P 4242
    pkill -0 node
    pgrep -fl node
    taskkill /PID 4242 /F
  `),
});
