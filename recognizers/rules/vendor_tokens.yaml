# The formats in which vendors issue their tokens. Vendors lengthen them without notice, so where a
# prefix is distinctive, it alone is listed.

# At least 16 letters, digits, hyphens or underscores follow each.
prefixes:
  1Password: [ops_eyJ]
  Adafruit: [aio_]
  Adobe: [p8e-]
  Aiven: [AVNS_]
  Alibaba Cloud: [LTAI]
  Anthropic, DeepSeek, OpenAI, OpenRouter: [sk-]
  Apify: [apify_api_]
  Artifactory: [AKCp, cmVmdGtu]
  Atlassian: [ATATT, ATCTT, ATBB]
  Brevo: [xkeysib-, xsmtpsib-]
  Buildkite: [bkua_, bkct_]
  Cerebras: [csk-]
  CircleCI: [CCIPAT_, CCIPRJ_]
  Clojars: [CLOJARS_]
  Contentful: [CFPAT-]
  Databricks: [dapi]
  Defined Networking: [dnkey-]
  Deno: [ddp_, ddw_]
  DigitalOcean: [dop_v1_, doo_v1_, dor_v1_]
  Docker: [dckr_pat_, dckr_oat_, SWMTKN-1-]
  Doppler: [dp.pt., dp.sa., dp.ct., dp.scim., dp.audit.]
  Duffel: [duffel_test_, duffel_live_]
  EasyPost: [EZAK, EZTK]
  Figma: [figd_, figu_]
  Flutterwave: [FLWSECK-, FLWSECK_TEST-]
  Fly.io: [fo1_]
  Frame.io: [fio-u-]
  GitHub: [ghp_, gho_, ghu_, ghs_, ghr_, github_pat_]
  GitLab: [glpat-, gldt-, glrt-, glptt-, glft-, glimt-, glagent-, gloas-, glsoat-, glcbt-, glffct-]
  GitLab runners: [GR1348941]
  Google: [AIza, ya29., GOCSPX-, 1//0]
  Grafana: [glsa_, eyJrIjoi]
  Groq: [gsk_]
  HashiCorp Vault: [hvs., hvb., hvr.]
  Heroku: [HRKU-]
  HubSpot: [pat-na1-, pat-eu1-]
  Hugging Face: [hf_, api_org_]
  Infracost: [ico-]
  LangSmith: [lsv2_pt_, lsv2_sk_]
  Linear: [lin_api_, lin_oauth_]
  Netlify: [nfp_]
  New Relic: [NRAK-, NRJS-, NRII-, NRAA-]
  Notion: [ntn_]
  npm: [npm_]
  NVIDIA: [nvapi-]
  OpenShift: [sha256~]
  Perplexity: [pplx-]
  Pinecone: [pcsk_]
  PlanetScale: [pscale_tkn_, pscale_pw_, pscale_oauth_]
  PostHog: [phx_]
  Postman: [PMAK-]
  Prefect: [pnu_, pnb_]
  Pulumi: [pul-]
  PyPI: [pypi-]
  ReadMe: [rdme_]
  Render: [rnd_]
  Replicate: [r8_]
  RubyGems: [rubygems_]
  Scalingo: [tk-us-]
  Segment, Sourcegraph: [sgp_]
  Shippo: [shippo_live_, shippo_test_]
  Shopify: [shpat_, shpca_, shppa_, shpss_]
  Slack: [xoxa-, xoxb-, xoxc-, xoxe-, xoxo-, xoxp-, xoxr-, xoxs-, xapp-, xoxe.xoxb-, xoxe.xoxp-]
  SonarQube: [squ_, sqp_, sqa_]
  Square: [sq0atp-, sq0csp-]
  Stripe: [sk_live_, sk_test_, sk_prod_, rk_live_, rk_test_, rk_prod_, whsec_]
  Supabase: [sbp_, sb_secret_]
  Tailscale: [tskey-]
  Tavily: [tvly-]
  Typeform: [tfp_]
  Vercel: [vcp_, vck_]
  xAI: [xai-]

# A regex for the whole token, where its prefix is too common or its parts need other characters.
shapes:
  1Password account: 'A3-[A-Z0-9]{6}-[A-Z0-9]{6}(?:-?[A-Z0-9]{5}){4}'
  age: 'AGE-SECRET-KEY-1[A-Z0-9]{58}'
  Airtable: 'pat[A-Za-z0-9]{14}\.[0-9a-f]{64}'
  Artifactory password: 'AP\d[A-Za-z0-9]{22,26}'
  AWS: '(?:A(?:KI|SI|BI|CC)A|A3T[A-Z0-9])[A-Z0-9]{16}'
  AWS Bedrock: 'ABSK[A-Za-z0-9+/]{100,300}={0,2}'
  AWS session: '(?:IQoJb3JpZ2lu|FwoGZXIvYXdz)[A-Za-z0-9+/]{100,2000}={0,2}'
  Amazon MWS: 'amzn\.mws\.[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}'
  Asana: '[12]/\d{16}(?:/\d{16})?:[0-9a-f]{32}'
  Azure AI: '[A-Za-z0-9]{52}JQQJ9[A-Za-z0-9]{27}'
  Azure storage: '[A-Za-z0-9+/]{76}\+ASt[A-Za-z0-9+/]{6}=='
  Braintree: 'access_token\$(?:production|sandbox)\$[a-z0-9]{16}\$[0-9a-f]{32}'
  Cloudflare origin: 'v1\.0-[0-9a-f]{24}-[0-9a-f]{146}'
  crates.io: 'cio[A-Za-z0-9]{32}'
  Discord bot: '[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,38}'
  Discord webhook: '(?:https://)?discord(?:app)?\.com/api/webhooks/\d{17,20}/[\w-]{60}'
  Doppler service: 'dp\.st\.(?:[a-z0-9_]{2,35}\.)?[A-Za-z0-9]{40}'
  Dropbox: 'sl\.(?:u\.)?[\w-]{130}'
  Dynatrace: 'dt0[a-z]\d\d\.[A-Z0-9]{24}\.[A-Z0-9]{64}'
  ElevenLabs: 'sk_[0-9a-f]{48}'
  Facebook, Square: 'EAA[A-Za-z0-9][\w-]{59}'
  Firebase messaging: 'AAAA[\w-]{7}:APA91b[\w-]{134}'
  Fly.io macaroon: 'fm[12][ar]?_[A-Za-z0-9+/]{100,2000}={0,2}'
  Grafana Cloud: 'glc_[A-Za-z0-9+/]{32,400}={0,2}'
  Harness: '[ps]at\.[\w-]{22}\.[A-Za-z0-9]{24}\.[A-Za-z0-9]{20}'
  Laravel: 'base64:[A-Za-z0-9+/]{43}='
  Mailchimp: '[0-9a-f]{32}-us\d\d?'
  Mailgun: 'key-[0-9a-f]{32}|[0-9a-f]{32}-[0-9a-f]{8}-[0-9a-f]{8}'
  Mapbox: 'sk\.eyJ[\w-]{40,200}\.[\w-]{22}'
  Microsoft Entra: '[\w~.-]{3}[78]Q~[\w~.-]{31,34}'
  Microsoft Teams webhook: '(?:https://)?[a-z0-9-]{1,63}\.webhook\.office\.com/webhookb2/[\w@/-]{100,400}'
  Notion, before 2024: 'secret_[A-Za-z0-9]{43}'
  NuGet: 'oy2[a-z0-9]{43}'
  Resend: 're_[A-Za-z0-9]{8}_[A-Za-z0-9]{24}'
  SendGrid: 'SG\.[\w-]{22}\.[\w-]{16}'
  Sentry: 'sntryu_[0-9a-f]{64}|sntrys_[A-Za-z0-9+/]{40,400}={0,2}_[A-Za-z0-9+/]{43}'
  Slack cookie: 'xoxd-[\w%+/=]{36,400}'
  Slack webhook: '(?:https://)?hooks\.slack\.com/(?:services|workflows|triggers)/[\w/]{30,120}'
  Telegram: '(?:bot)?\d{8,10}:[\w-]{35}'
  Terraform Cloud: '[A-Za-z0-9]{14}\.atlasv1\.[\w-]{60}'
  Twilio: '(?:SK|AC)[0-9a-f]{32}'
  X: 'A{21}[\w%+/=]{52,140}'
  Yandex Cloud: 'AQVN[\w-]{35}|y[0-3]_[\w-]{55}'
  Zapier webhook: '(?:https://)?hooks\.zapier\.com/hooks/catch/\d{5,10}/[a-z0-9]{6,8}'
  Zoho: '1000\.[0-9a-f]{32}\.[0-9a-f]{32}'
